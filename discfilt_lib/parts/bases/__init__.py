"""The paper's three bases. Each maps (N, p, p) patches to (N, n sets, m filters) responses."""
