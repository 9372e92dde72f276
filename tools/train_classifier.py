#!/usr/bin/env python
"""Train one of the small classifiers on generated scenes, and write it to checkpoints/."""

import argparse
import importlib
from pathlib import Path

from derender.classifiers.fitting import evaluate, fit_classifier
from derender.io.atomic import write_text
from derender.models.classifier import classifier_path

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="a module of derender.classifiers")
    parser.add_argument("--count", type=int, required=True, help="training scenes of each kind")
    parser.add_argument("--data", type=Path, default=Path("data/classifiers"), help="for videos")
    arguments = parser.parse_args()
    source = importlib.import_module(f"derender.classifiers.{arguments.name}")
    examples = {
        split: list(source.examples(split, count, arguments.data))
        for split, count in {"train": arguments.count, "validation": arguments.count // 4}.items()
    }
    classifier = fit_classifier(examples["train"], source.SIGNS)
    write_text(classifier_path(arguments.name), classifier.model_dump_json())
    for split, own in examples.items():
        figures = (f"{name} {value:.3f}" for name, value in evaluate(classifier, own).items())
        print(f"{split}: {len(own)} examples,", ", ".join(figures))
