"""Real PostgreSQL and RabbitMQ: containers when a Docker engine answers, else throwaway local servers."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import docker
import psutil


def free_port():
    """A port below the ephemeral range, which no outgoing connection can take while its server restarts."""
    while True:
        port = 10_000 + int.from_bytes(os.urandom(2)) % 20_000
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port


@cache
def use_docker():
    if os.environ.get("ROOMY_TEST_DOCKER") == "0":
        return False
    try:
        return docker.from_env(timeout=5).ping()
    except docker.errors.DockerException:
        return False


def wait_for(check, what, seconds=120):
    deadline = time.monotonic() + seconds
    while not check():
        assert time.monotonic() < deadline, f"{what} did not start"
        time.sleep(0.1)


class LocalServer:
    """A server in a temporary folder, which can be stopped and started again on the same port and data."""

    account = None

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="roomy-test-"))
        self.as_user = {}
        if self.account and os.geteuid() == 0:
            shutil.chown(self.folder, self.account)
            self.as_user = {"user": self.account}

    def launch(self, command, **options):
        with (self.folder / "output.log").open("ab") as log:
            self.process = psutil.Popen(command, stdout=log, stderr=log, cwd=self.folder, **self.as_user, **options)

        def started():
            assert self.process.poll() is None, (self.folder / "output.log").read_text(errors="replace")[-3000:]
            return self.answers()

        wait_for(started, command[0])

    def processes(self):
        return [self.process, *self.process.children(recursive=True)] if self.process.poll() is None else []

    def stop(self):
        """Kill it, as a crash would."""
        doomed = self.processes()
        for process in doomed:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(doomed, timeout=10)

    def shut_down(self):
        self.stop()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class LocalPostgres(LocalServer):
    account = "postgres"  # it refuses to run as root

    def __init__(self, *, durable=False):
        super().__init__()
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = debian[-1] if debian else shutil.which("initdb")
        assert initdb, "Install PostgreSQL's server programs, or start a Docker engine."
        self.bin, self.durable = Path(initdb).resolve().parent, durable
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        create = [initdb, "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"]
        subprocess.run(create, cwd=self.folder, check=True, capture_output=True, **self.as_user)

    def start(self):
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-N", "300", *([] if self.durable else ["-F"])]
        self.launch([self.bin / "postgres", "-D", "data", *options])

    def answers(self):
        return subprocess.run([self.bin / "pg_isready", "-q", "-d", self.url]).returncode == 0

    def stop(self):
        # SIGQUIT is a crash too (the next start recovers from the log), but it frees the shared memory.
        if self.process.poll() is None:
            self.process.send_signal(3)
            self.process.wait(30)


class LocalRabbit(LocalServer):
    def __init__(self):
        super().__init__()
        self.url = f"amqp://guest:guest@127.0.0.1:{self.port}/"
        self.epmd_port, self.node_port = free_port(), free_port()

    def start(self):
        # Debian's wrapper on PATH switches to the system's account and folders.
        debian = Path("/usr/lib/rabbitmq/bin/rabbitmq-server")
        program = os.environ.get("ROOMY_TEST_RABBITMQ_SERVER") or (debian.exists() and debian)
        program = program or shutil.which("rabbitmq-server")
        assert program, "Install RabbitMQ, or start a Docker engine."
        (self.folder / "plugins").write_text("[].")
        (self.folder / "rabbitmq.conf").write_text(f"listeners.tcp.1 = 127.0.0.1:{self.port}\n")
        environment = os.environ | {
            "PATH": f"{Path(program).parent}:{os.environ['PATH']}",
            "HOME": str(self.folder),
            "ERL_EPMD_ADDRESS": "127.0.0.1",
            "ERL_EPMD_PORT": str(self.epmd_port),
            "RABBITMQ_CONF_ENV_FILE": str(self.folder / "none"),
            "RABBITMQ_CONFIG_FILE": str(self.folder / "rabbitmq.conf"),
            "RABBITMQ_DIST_PORT": str(self.node_port),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(self.folder / "plugins"),
            "RABBITMQ_LOG_BASE": str(self.folder),
            "RABBITMQ_MNESIA_BASE": str(self.folder / "data"),
            "RABBITMQ_NODENAME": f"test{self.port}@localhost",
            "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}",
        }
        # Started here and not as Erlang's daemon, so that it ends with the server.
        self.epmd = psutil.Popen([shutil.which("epmd", path=environment["PATH"])], env=environment)
        self.launch([program], env=environment)

    def processes(self):
        return [*super().processes(), self.epmd]

    def shut_down(self):
        """As a pod's restart does. Debian's RabbitMQ does not always boot again after several kills."""
        self.process.terminate()
        self.process.wait(120)
        self.stop()

    def answers(self):
        # The listener opens last, once the broker is ready.
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


@contextmanager
def postgres():
    """Yields a superuser's URL."""
    if not use_docker():
        with LocalPostgres() as server:
            yield server.url
        return
    from testcontainers.community.postgres import PostgresContainer

    with PostgresContainer(os.environ.get("ROOMY_TEST_POSTGRES_IMAGE", "postgres:17.6"), driver=None) as container:
        yield container.get_connection_url()


@contextmanager
def rabbitmq():
    if not use_docker():
        with LocalRabbit() as server:
            yield server.url
        return
    from testcontainers.community.rabbitmq import RabbitMqContainer

    with RabbitMqContainer(os.environ.get("ROOMY_TEST_RABBITMQ_IMAGE", "rabbitmq:4.2.5")) as container:
        host, port = container.get_container_host_ip(), container.get_exposed_port(container.port)
        yield f"amqp://guest:guest@{host}:{port}/"


async def create_database(server_url):
    """A new, empty database on that server."""
    import asyncpg

    name = f"roomy_{os.urandom(6).hex()}"
    connection = await asyncpg.connect(server_url)
    await connection.execute(f"CREATE DATABASE {name}")
    await connection.close()
    return f"{server_url.rpartition('/')[0]}/{name}"
