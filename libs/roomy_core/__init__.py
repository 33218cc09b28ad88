import os

# Read when gRPC is first imported. Roomy only ever spawns, and the fork handlers can hang a process that does.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
