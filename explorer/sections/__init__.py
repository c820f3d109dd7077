"""What each page shows, as immutable values. The window, exports and reports only draw them."""
