"""What happens around every request. It is plain ASGI, which costs next to nothing."""
