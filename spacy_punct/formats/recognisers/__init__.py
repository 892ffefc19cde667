"""The JSON that speech recognisers write."""
