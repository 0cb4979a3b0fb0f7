#include "tools/io/unicode.hpp"

#include <fmt/format.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/utf8.h>

#include "world/errors.hpp"

namespace mondex::io {
namespace {

/// Composing sorts the marks on each letter, which takes quadratic time.
constexpr int kMaxMarks = 30;

std::string from_utf16(const std::string& bytes, const std::string& name) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUConverterPointer converter(ucnv_open("UTF-16", &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr,
                      nullptr, nullptr, &status);
  const icu::UnicodeString units(bytes.data(),
                                 static_cast<int32_t>(bytes.size()),
                                 converter.getAlias(), status);
  if (U_FAILURE(status))
    throw world::BadInput(name + ": this is broken UTF-16");
  std::string text;
  return units.toUTF8String(text);
}

/// Removes one character from the front. It is negative if it is not UTF-8.
UChar32 take_character(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t size = 0;
  UChar32 c = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): that is inside ICU's macro.
  U8_NEXT(bytes, size, text.size(), c);
  text.remove_prefix(size);
  return c;
}

bool is_invisible(UChar32 c) {
  return c > 0x7F && u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT);
}

bool is_mark(UChar32 c) {
  return (U_GET_GC_MASK(c) & (U_GC_MN_MASK | U_GC_MC_MASK)) != 0;
}

bool is_space(UChar32 c) {
  return c == '\v' || c == '\f' || u_charType(c) == U_SPACE_SEPARATOR;
}

/// Says why a character cannot be taken as text, or returns null if it can.
const char* objection(UChar32 c, int marks_in_a_row) {
  if (c < 0) return "this is not UTF-8; save the file as UTF-8";
  if (u_charType(c) == U_CONTROL_CHAR && (c < '\t' || c > '\r')) {
    return "there is a control character here; is this a text file?";
  }
  if (marks_in_a_row > kMaxMarks) return "a letter has more than 30 accents";
  return nullptr;
}

std::string with_plain_layout(std::string_view text, const std::string& name) {
  std::string plain;
  std::size_t line = 1;
  int marks = 0;
  while (!text.empty()) {
    if (text.starts_with("\r\n")) text.remove_prefix(1);
    const std::string_view before = text;
    const UChar32 c = take_character(text);
    marks = is_mark(c) || is_invisible(c) ? marks + 1 : 0;
    if (const char* cause = objection(c, marks)) {
      throw world::BadInput(fmt::format("{}:{}: {}", name, line, cause));
    }
    if (c == '\n' || c == '\r') {
      plain += '\n';
      ++line;
    } else if (is_space(c)) {
      plain += ' ';
    } else if (!is_invisible(c)) {
      plain += before.substr(0, before.size() - text.size());
    }
  }
  return plain;
}

std::string composed(const std::string& text) {
  UErrorCode status = U_ZERO_ERROR;
  std::string result;
  icu::StringByteSink<std::string> sink(&result);
  if (const auto* nfc = icu::Normalizer2::getNFCInstance(status)) {
    nfc->normalizeUTF8(0, text, sink, nullptr, status);
  }
  if (U_FAILURE(status)) throw std::runtime_error(u_errorName(status));
  return result;
}

}  // namespace

std::string decode_text(std::string bytes, const std::string& name) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    bytes = from_utf16(bytes, name);
  }
  return composed(with_plain_layout(bytes, name));
}

}  // namespace mondex::io
