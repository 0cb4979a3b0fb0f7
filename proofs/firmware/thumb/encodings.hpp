// The encodings of Thumb that the proof supports, as a table.
#pragma once

#include <string_view>

#include "proofs/firmware/thumb/operation.hpp"

namespace mondex::firmware::thumb {

/// A pattern has a character for each bit, the highest first. A letter names
/// the field that the bit belongs to:
///
///   d n m a  those registers    x  both d and n    A  both d and a    h  d_hi
///   t u  the first two registers of the list       l  the list, as bits
///   v b  the high bits and the low bit of `fpu`
///   f g  the same, for the first of a list of L words or O pairs of the FPU
///   i  an immediate, times `scale`     k  its bits from 12 up
///   e  an immediate that ThumbExpandImm expands
///   o  a branch's signed offset        j  its J1 and J2       c  a condition
///   y  a kind of shift    Y  lsl or asr    s  the amount    r  a turn by bytes
///   p w q  the lsb, the width and the msb of a field       z  log2 of `bytes`
///   S  sets flags    P  index    U  add    W  wback    R  rounds
///   G  is signed     K  is not signed      Q  saturates, or doubles
///   H  n_high        I  m_high             -  any value
///
/// A register is never PC. It may be SP only as D, N, M, X or T.
struct Encoding {
  std::string_view pattern;
  /// The fields that the pattern does not give.
  Operation operation;
  std::uint8_t scale = 1;
};

struct Group {
  Features needs = 0;
  std::vector<Encoding> encodings;
};

/// The first encoding that fits is the one.
const std::vector<Group>& encodings();

}  // namespace mondex::firmware::thumb
