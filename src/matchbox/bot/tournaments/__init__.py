"""How a tournament looks: its card, its announcements, its pictures and its tiebreaks."""
