"""A real kube-apiserver takes every overlay."""

import json
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
import trustme

from scripts.local.programs import HOST, Program, free_port, wait_until
from tests.deploy.tools import OVERLAYS, objects, program, render

pytestmark = pytest.mark.slow

TOKEN = "not-a-real-token"
# KEDA's source, which holds its custom resource definitions.
KEDA = "github.com/kedacore/keda/v2@v2.17.2"


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    folder, authority = tmp_path_factory.mktemp("kubernetes"), trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    authority.issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(pem := folder / "server.pem")
    (folder / "tokens.csv").write_text(f"{TOKEN},admin,1,system:masters\n")
    store, peer, port = f"http://{HOST}:{free_port()}", f"http://{HOST}:{free_port()}", free_port()
    etcd = {
        "data-dir": folder / "etcd",
        "listen-client-urls": store,
        "advertise-client-urls": store,
        "listen-peer-urls": peer,
    }
    server = {
        "etcd-servers": store,
        "bind-address": HOST,
        "advertise-address": HOST,
        "secure-port": port,
        "endpoint-reconciler-type": "none",
        "tls-cert-file": pem,
        "tls-private-key-file": pem,
        "token-auth-file": folder / "tokens.csv",
        "service-account-key-file": pem,
        "service-account-signing-key-file": pem,
        "service-account-issuer": "https://issuer.example",
        "service-cluster-ip-range": "10.96.0.0/24",
        "disable-admission-plugins": "ServiceAccount",
    }
    (folder / "kubeconfig").touch()
    client = {
        "kubeconfig": folder / "kubeconfig",
        "cache-dir": folder / "cache",
        "server": f"https://{HOST}:{port}",
        "certificate-authority": folder / "ca.pem",
        "token": TOKEN,
    }

    def command(name, options):
        return [program(name), *(f"--{option}={value}" for option, value in options.items())]

    def call(*arguments, stdin=None):
        whole = [*command("kubectl", client), "--warnings-as-errors", *map(str, arguments)]
        return subprocess.run(whole, input=stdin, capture_output=True, text=True)

    with ExitStack() as stack:
        for name, options in (("etcd", etcd), ("kube-apiserver", server)):
            child = Program(command(name, options), folder / f"{name}.log")
            child.start()
            stack.callback(child.kill)
        wait_until(
            lambda: call("get", "--raw", "/readyz").returncode == 0, f"the server; see {folder}", pause=1
        )
        yield call


def apply(kubectl, text):
    done = kubectl("apply", "--validate=strict", "--filename=-", stdin=text)
    assert done.returncode == 0, done.stderr
    # No controller runs to remove the finished Job, which could not be changed.
    kubectl("delete", "job", "crosstrace-topics", "--namespace=crosstrace")


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_an_overlay_applies_under_the_restricted_profile(kubectl, overlay):
    apply(kubectl, render(overlay))


def test_an_unsafe_change_would_be_refused(kubectl):
    unsafe = render("trial").replace("allowPrivilegeEscalation: false", "allowPrivilegeEscalation: true")
    apply(kubectl, render("trial"))
    done = kubectl("apply", "--dry-run=server", "--filename=-", stdin=unsafe)
    assert done.returncode != 0
    assert 'PodSecurity "restricted' in done.stderr


def test_the_keda_component_fits_kedas_own_definitions(kubectl, tmp_path):
    if not shutil.which("go"):
        pytest.skip("KEDA's definitions are fetched with `go`, which is not installed")
    fetched = subprocess.run(
        ["go", "mod", "download", "-json", KEDA], cwd=tmp_path, capture_output=True, check=True
    )
    definitions = Path(json.loads(fetched.stdout)["Dir"]) / "config/crd/bases"
    for kind in ("scaledobjects", "triggerauthentications"):
        kubectl("create", "--filename", definitions / f"keda.sh_{kind}.yaml")
        assert kubectl("wait", "--for=condition=Established", f"crd/{kind}.keda.sh").returncode == 0
    text = render("external", tmp_path, keda=True)
    apply(kubectl, text)
    scaled = [
        each["spec"]["scaleTargetRef"]["name"]
        for each in objects(text, "ScaledObject", "HorizontalPodAutoscaler")
    ]
    assert sorted(scaled) == [
        f"crosstrace-{name}" for name in ("attributor", "clusterer", "ingest", "scorer")
    ]
