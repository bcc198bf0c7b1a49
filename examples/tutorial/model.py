"""A one-layer transformer on bits: attention from the last position, then a small ReLU network."""

import torch
from torch import nn


class Model(nn.Module):
    def __init__(self, n=4, width=8, heads=2, hidden=32):
        super().__init__()
        self.token = nn.Embedding(2, width)
        self.position = nn.Parameter(0.1 * torch.randn(n, width))
        self.attention = nn.MultiheadAttention(width, heads, batch_first=True)
        self.readout = nn.Sequential(nn.Linear(width, hidden), nn.ReLU(), nn.Linear(hidden, 1))

    def forward(self, bits):
        h = self.token(bits) + self.position
        attended, _ = self.attention(h[:, -1:], h, h)
        return self.readout(h[:, -1] + attended[:, 0]).squeeze(-1)
