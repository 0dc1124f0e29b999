"""Code for getting and running models; never their weights."""
