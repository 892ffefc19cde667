"""Encoders: from piece ids and feature vectors to one state a piece."""
