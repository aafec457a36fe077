"""Annotators that run a pretrained model. Only `network` and `int8` import torch."""
