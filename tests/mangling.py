"""A Hypothesis strategy that damages a file."""

from hypothesis import strategies as st


@st.composite
def mangled(draw, body):
    """Bytes overwritten, put in or taken out at a few places, and sometimes the end cut off."""
    changed = bytearray(body)
    for _ in range(draw(st.integers(1, 5))):
        place, new = draw(st.sampled_from(range(len(body)))), draw(st.binary(max_size=6))
        changed[place : place + draw(st.sampled_from([len(new), len(new), 0, 20]))] = new
    return bytes(changed[: draw(st.none() | st.integers(0, len(body)))])
