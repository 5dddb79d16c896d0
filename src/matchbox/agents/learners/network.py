"""The convolutional network that gives a view's Q-values."""

import torch
from torch import Tensor, nn

from matchbox.agents.learners.model import Weights
from matchbox.agents.learners.sense import Sense, Values, Views

_CONTRAST = 32
_BATCH_STEP = 64


class Network(nn.Module):
    planes: Tensor
    backdrop: Tensor

    def __init__(self, sense: Sense) -> None:
        super().__init__()
        layout, design = sense.layout, sense.architecture
        assert design
        self.layout, self.by_rows = layout, design.by_rows
        planes = torch.arange(256)[:, None] >> torch.arange(8) & 1
        self.register_buffer("planes", planes.float(), persistent=False)
        self.register_buffer("backdrop", torch.zeros(layout.size), persistent=layout.grey)

        channels = layout.depth * (1 if layout.grey else 8)
        self.convs = nn.Sequential()
        for conv in design.convs:
            self.convs.extend([nn.Conv2d(channels, *conv), nn.ReLU(inplace=True)])
            channels = conv.channels
        self.convs.to(memory_format=torch.channels_last)
        features = self._features(torch.zeros(1, layout.size, dtype=torch.uint8)).shape[1]
        self.hidden = nn.Linear(features, design.hidden)
        self.norm = nn.LayerNorm(design.hidden) if design.normalised else nn.Identity()
        self.head = nn.Linear(design.hidden, 1 + sense.outputs)

    def forward(self, views: Tensor) -> Tensor:
        """Dueling: the view's worth, plus each output's advantage over the mean."""
        count = len(views)
        # Each new batch size costs the backend a compilation, and a board's sizes all differ.
        if count > _BATCH_STEP and count % _BATCH_STEP:
            views = nn.functional.pad(views, (0, 0, 0, -count % _BATCH_STEP))
        hidden = self.norm(self.hidden(self._features(views))).relu()[:count]
        # Rival moves differ by less than half precision can hold.
        with torch.autocast(views.device.type, enabled=False):
            heads: Tensor = self.head(hidden.float())
        worth, advantages = heads[:, :1], heads[:, 1:]
        return worth + advantages - advantages.mean(dim=1, keepdim=True)

    def _features(self, views: Tensor) -> Tensor:
        layout, device = self.layout, views.device.type
        mixed = torch.is_autocast_enabled(device)
        planes = self.planes.to(torch.get_autocast_dtype(device) if mixed else torch.float32)
        if layout.grey:
            grid = views.to(planes.dtype).sub_(self.backdrop.to(planes.dtype)).mul_(1 / _CONTRAST)
        else:
            grid = nn.functional.embedding(views[:, : layout.grid_size].int(), planes)
        grid = grid.view(len(views), layout.rows, layout.columns, -1).permute(0, 3, 1, 2)
        maps: Tensor = self.convs(grid).permute(0, 2, 3, 1)
        features = (maps.mean(dim=2) if self.by_rows else maps).flatten(1)
        if not layout.dials:
            return features
        dials = nn.functional.embedding(views[:, layout.grid_size :].int(), planes)
        return torch.cat((features, dials.flatten(1)), dim=1)

    @torch.inference_mode()
    def values(self, views: Views) -> Values:
        values: Values = self(torch.from_numpy(views).to(self.planes.device)).cpu().numpy()
        return values

    def weights(self, exact: bool = False) -> Weights:
        """Unless `exact`, in half precision, to save space."""
        kind = torch.float32 if exact else torch.float16
        return {k: v.to("cpu", kind).numpy().copy() for k, v in self.state_dict().items()}

    def load(self, weights: Weights) -> None:
        self.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
