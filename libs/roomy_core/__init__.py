import os
import sys

# Read when gRPC is first imported. Roomy only ever spawns, and the fork handlers can hang a process that does.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")
# Search uses NumPy on small arrays, where a pool of threads would only cost memory.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# While a thread computes, the event loop waits this long after each system call, and a streamed word takes dozens.
sys.setswitchinterval(0.001)
# gRPC's C core would otherwise write its own lines, in its own format, among the JSON logs.
os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
