# Placeholders are leaves; they are numbered as they are made, and print their shape and dtype.
from collections import namedtuple
import tensorflow.compat.v1 as tf

tf.disable_eager_execution()
tf.reset_default_graph()
State = namedtuple("State", ["c", "h"])
sizes = (State(10, 10), State(4, 3))
flat = [tf.placeholder(tf.float32, (20, size)) for size in tf.nest.flatten(sizes)]
state = tf.nest.pack_sequence_as(sizes, flat)
print(state)
print(state[1].h, state[1].h.shape, state[1].h.shape.as_list(), repr(state[1].h.get_shape()), state[1].h.shape[1])
for shape in [None, (), [None], [None, 3], 5]:
    made = tf.placeholder(tf.int32, shape, name="x")
    print(made, repr(made), made.name, made.dtype, repr(made.dtype))
print(len(dict(zip(flat, range(9)))))
for shape in [[-1], [1.5]]:
    try:
        tf.placeholder(tf.float32, shape)
    except Exception as e:
        print(type(e).__name__, e)
