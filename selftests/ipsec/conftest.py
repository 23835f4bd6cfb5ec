# SPDX-License-Identifier: GPL-2.0-only

import lab
import pytest


@pytest.fixture(scope="session")
def shared_network():
    return lab.Network()


@pytest.fixture
def net(shared_network):
    """The two hosts, free of SAs and policies."""
    yield shared_network
    for host in shared_network.a, shared_network.b:
        host.flush()
