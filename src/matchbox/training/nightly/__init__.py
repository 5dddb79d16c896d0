"""Retraining as a service: the schedule, the queue, and the workers that take its jobs."""
