"""What a process needs to hold thousands of sockets and keep time, whether it serves or makes load."""
