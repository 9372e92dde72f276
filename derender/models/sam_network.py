"""SAM 2 through transformers: an image and prompts in, mask logits out."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import Sam2Config, Sam2Model
from transformers.utils import logging

from derender.errors import InputError, is_out_of_memory
from derender.geometry.rotation import Array
from derender.models.detections import resize
from derender.models.weights import choose_device

SIDE = 512  # Half of what it was trained at, and five times as fast.
_STRIDES = (4, 8, 16)
CELLS = SIDE // _STRIDES[0]  # Along each side of its logits, which span the frame.
_MEAN, _DEVIATION = 255 * np.array([(0.485, 0.456, 0.406), (0.229, 0.224, 0.225)], np.float32)
_PROMPTS_AT_ONCE = 8  # Each holds a copy of the embedding.


@contextmanager
def _quiet() -> Iterator[None]:
    """Or it draws a progress bar, and lists the video model's tensors, which are not used."""
    level, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if bars:
            logging.enable_progress_bar()


def _load(folder: Path) -> Any:
    try:
        with _quiet():
            config: Any = Sam2Config.from_pretrained(folder)
            config.prompt_encoder_config.image_size = SIDE
            config.vision_config.backbone_feature_sizes = [[SIDE // n] * 2 for n in _STRIDES]
            loaded: Any = Sam2Model.from_pretrained(
                folder,
                config=config,
                dtype=torch.float32,
                use_safetensors=True,
                output_loading_info=True,
            )
    except Exception as error:  # Of many kinds, by which file is at fault.
        if is_out_of_memory(error):
            raise
        raise InputError(folder, f"it cannot be loaded as SAM 2: {error}") from error
    model, report = loaded
    if missing := report["missing_keys"]:
        raise InputError(folder, f"it lacks {len(missing)} of SAM 2's tensors")
    return model.eval()


class SamNetwork:
    def __init__(self, folder: Path, device: str) -> None:
        self._device = choose_device(device)
        self._model = _load(folder).to(self._device)
        self._last: tuple[Array, list[torch.Tensor]] | None = None

    def _embedding(self, image: Array) -> list[torch.Tensor]:
        """The last image's is kept."""
        if (last := self._last) is None or not np.array_equal(last[0], image):
            pixels = (resize(image, (SIDE, SIDE)) - _MEAN) / _DEVIATION
            batch = torch.from_numpy(pixels).permute(2, 0, 1)[None].to(self._device)
            self._last = last = image.copy(), self._model.get_image_embeddings(batch)
        return last[1]

    @torch.inference_mode()
    def masks(self, image: Array, prompts: Array, several: bool = False) -> tuple[Array, Array]:
        """Logits (n, k, CELLS, CELLS), and the IoUs (n, k) that it predicts for them.

        `prompts` are boxes (n, 4) or points (n, 2), in pixels. k is 3 with `several`, or else 1.
        """
        count = 3 if several else 1
        logits, scores = [np.zeros((0, count, CELLS, CELLS), "f4")], [np.zeros((0, count), "f4")]
        scale = np.tile(SIDE / np.array(image.shape[1::-1]), prompts.shape[1] // 2)
        for start in range(0, len(prompts), _PROMPTS_AT_ONCE):
            # SAM puts the centre of pixel 0 at 0.
            own = prompts[None, start : start + _PROMPTS_AT_ONCE] * scale - 0.5
            batch = torch.tensor(own, dtype=torch.float32, device=self._device)
            given = (
                {"input_boxes": batch} if len(scale) == 4 else {"input_points": batch[:, :, None]}
            )
            output = self._model(
                image_embeddings=self._embedding(image), multimask_output=several, **given
            )
            logits.append(output.pred_masks[0].cpu().numpy())
            scores.append(output.iou_scores[0].cpu().numpy())
        return np.concatenate(logits), np.concatenate(scores)
