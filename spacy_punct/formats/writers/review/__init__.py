"""The review page: one HTML file on which a person corrects marks and case, and saves."""
