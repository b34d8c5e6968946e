// The tags of the bytes that cross the boundary, which rust/src/tape.rs describes.

export const enum Tag {
  None,
  False,
  True,
  Number,
  Unsigned,
  Signed,
  Text,
  Bytes,
  List,
  Table,
  Fx,
  Word,
  Record,
  Numbers,
  Fxs,
  Vector,
}
