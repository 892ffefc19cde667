"""What a model is: its folder, settings, tokenizer, counts and features."""
