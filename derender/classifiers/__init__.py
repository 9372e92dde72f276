"""Training the small classifiers on generated scenes. `tools/train_classifier.py` runs it.

The module named after a classifier makes its examples, in `examples(split, count, data)`. Its
`SIGNS` say which features may only raise (1) or only lower (-1) the log odds.
"""
