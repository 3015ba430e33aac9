from hypothesis import strategies as st

_scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters())
json_values = st.recursive(
    _scalars,
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=6), inner, max_size=4)
    ),
    max_leaves=10,
)


@st.composite
def damaged(draw, document):
    """`document` with one part, at any depth, replaced or removed."""
    if not document or not isinstance(document, dict | list) or draw(st.integers(0, 5)) == 0:
        return draw(json_values | st.text("#.ABab h", max_size=8))
    copy = document.copy()
    key = draw(st.sampled_from(list(copy) if isinstance(copy, dict) else range(len(copy))))
    if draw(st.integers(0, 5)) == 0:
        del copy[key]
    else:
        copy[key] = draw(damaged(copy[key]))
    return copy
