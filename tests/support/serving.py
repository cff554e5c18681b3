"""Questions that tests put to running servers."""

import trustme

from scripts.local.programs import HOST, wait_until

# A busy machine must not look like an outage.
PATIENT = {"check_timeout_seconds": 60, "judge_timeout_seconds": 30}


def check(server, session):
    return server.http.post("/v1/check", json=session).raise_for_status().json()["verdicts"][-1]


def observe(server, *sessions):
    return server.http.post("/v1/observe", json=list(sessions))


def findings(console, tenant, **query):
    return console.http.get("/v1/findings", params={"tenant": tenant, **query}).json()["findings"]


def totals(console, tenant, hours=24, **at_least):
    """Wait until the tenant's counts have reached these, and return them all."""

    def reached():
        counted = console.http.get("/v1/overview", params={"tenant": tenant, "hours": hours}).json()["totals"]
        return all(counted[name] >= least for name, least in at_least.items()) and counted

    return wait_until(reached, f"counts of {at_least}", 180, pause=0.3)


def certificates(folder):
    """Make an authority and one certificate for loopback, and return them as the `grpc` settings."""
    authority = trustme.CA()
    issued = authority.issue_cert(HOST)
    parts = {"ca": authority.cert_pem, "cert": issued.cert_chain_pems[0], "key": issued.private_key_pem}
    for name, pem in parts.items():
        pem.write_to_path(folder / f"{name}.pem")
    return {f"{name}_file": str(folder / f"{name}.pem") for name in parts}
