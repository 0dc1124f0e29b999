"""The models on offer and those installed: catalogue, download, bundles."""
