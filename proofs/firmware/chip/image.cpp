#include "proofs/firmware/chip/image.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <gelf.h>
#include <unistd.h>

// Without this, libiberty declares `basename` again, and otherwise than glibc.
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <memory>
#include <set>

#include "proofs/firmware/chip/constructors.hpp"
#include "proofs/firmware/chip/loading.hpp"
#include "proofs/firmware/chip/memory_map.hpp"
#include "proofs/firmware/thumb/attributes.hpp"
#include "proofs/firmware/thumb/cortex_m.hpp"
#include "world/errors.hpp"

namespace mondex::chip {
namespace {

constexpr std::uint64_t kMaxCode = 16U << 20U;
constexpr std::uint64_t kMaxGlobals = 256U << 10U;

std::string demangled(const std::string& name) {
  const std::unique_ptr<char, decltype(&std::free)> text(
      cplus_demangle(name.c_str(), DMGL_AUTO), std::free);
  std::string plain = text ? text.get() : name;
  std::erase_if(plain, [](char c) { return c < ' ' || c > '~'; });
  return plain;
}

}  // namespace

class Image::Loader {
 public:
  Loader(const std::string& path, Image& image) : path_(path), image_(image) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
      throw world::BadInput(
          fmt::format("cannot open {}: {}", path, std::strerror(errno)));
    }
    elf_version(EV_CURRENT);
    if (std::filesystem::is_regular_file(path))
      elf_.reset(elf_begin(file, ELF_C_READ_MMAP, nullptr));
    close(file);
  }

  void load() {
    check_header();
    std::vector<std::uint8_t> attributes;
    for (Elf_Scn* section = nullptr;
         (section = elf_nextscn(elf_.get(), section)) != nullptr;) {
      GElf_Shdr header{};
      if (gelf_getshdr(section, &header) == nullptr) damaged();
      if (header.sh_type == SHT_SYMTAB) read_symbols(section, header);
      if ((header.sh_flags & SHF_ALLOC) != 0 && header.sh_size != 0)
        read_section(section, header);
      if (header.sh_type == SHT_ARM_ATTRIBUTES)
        attributes = contents_of(section, header);
    }
    namespace thumb = firmware::thumb;
    image_.processor_ = thumb::cortex_m(thumb::features_in(attributes));
    for (const Function each : {Function::init, Function::issue,
                                Function::power_up, Function::transmit}) {
      image_.entries_.at(static_cast<std::size_t>(each)) = find_entry(each);
    }
    check_loading();
    image_.constructors_ = find_constructors(image_);
  }

 private:
  [[noreturn]] void refuse(const std::string& reason) const {
    throw world::BadInput(path_ + " " + reason);
  }
  [[noreturn]] void damaged() const { refuse("is cut short or damaged"); }

  void check_header() const {
    GElf_Ehdr header{};
    if (gelf_getehdr(elf_.get(), &header) == nullptr)
      refuse("is not an ELF file");
    if (header.e_machine != EM_ARM || header.e_ident[EI_CLASS] != ELFCLASS32 ||
        header.e_ident[EI_DATA] != ELFDATA2LSB) {
      refuse("is not for a Cortex-M: it is not 32-bit little-endian Arm");
    }
    if (header.e_type != ET_EXEC)
      refuse("is not a linked program: it is an object file or a library");
    if (header.e_shoff > std::filesystem::file_size(path_) ||
        (header.e_shnum != 0 && elf_nextscn(elf_.get(), nullptr) == nullptr)) {
      damaged();
    }
  }

  void check_room(const GElf_Shdr& header, bool writable) {
    std::uint64_t& total = writable ? globals_ : code_;
    total += header.sh_size;
    if (globals_ > kMaxGlobals) refuse("has more than 256 KiB of globals");
    if (code_ > kMaxCode) refuse("has more than 16 MiB of code and constants");
    const std::uint64_t end = header.sh_addr + header.sh_size;
    if (end > kHostArea) {
      refuse(
          fmt::format("has a section that ends at 0x{:X}; link it below "
                      "0x{:X}, as a Cortex-M's flash and RAM are",
                      end, kHostArea));
    }
    for (const Section& other : image_.sections_) {
      if (header.sh_addr < other.start + other.bytes.size() &&
          other.start < end)
        refuse(fmt::format("has sections that overlap at 0x{:X}", other.start));
    }
  }

  [[nodiscard]] std::vector<std::uint8_t> contents_of(
      Elf_Scn* section, const GElf_Shdr& header) const {
    const Elf_Data* data = elf_rawdata(section, nullptr);
    if (data == nullptr || data->d_size != header.sh_size) damaged();
    const auto* bytes = static_cast<const std::uint8_t*>(data->d_buf);
    return {bytes, bytes + data->d_size};
  }

  void read_section(Elf_Scn* section, const GElf_Shdr& header) {
    const bool writable = (header.sh_flags & SHF_WRITE) != 0;
    check_room(header, writable);
    const std::string name = name_in(header);
    const bool has_contents = header.sh_type != SHT_NOBITS;
    std::vector<std::uint8_t> bytes =
        has_contents ? contents_of(section, header)
                     : std::vector<std::uint8_t>(header.sh_size);
    image_.sections_.push_back(
        {static_cast<Address>(header.sh_addr), std::move(bytes), writable,
         has_contents || name == ".bss" || name.starts_with(".bss."),
         (header.sh_flags & SHF_EXECINSTR) != 0, name, header.sh_type});
    if (has_contents)
      placed_.push_back({header.sh_addr, header.sh_size, header.sh_offset,
                         name == ".data" || name.starts_with(".data.")});
  }

  [[nodiscard]] std::string name_in(const GElf_Shdr& header) const {
    std::size_t names = 0;
    if (elf_getshdrstrndx(elf_.get(), &names) != 0) damaged();
    const char* found = elf_strptr(elf_.get(), names, header.sh_name);
    return found == nullptr ? "" : found;
  }

  void check_loading() {
    std::vector<Segment> segments;
    GElf_Phdr each{};
    for (int i = 0; gelf_getphdr(elf_.get(), i, &each) != nullptr; ++i) {
      if (each.p_type != PT_LOAD) continue;
      segments.push_back({each.p_vaddr, each.p_paddr, each.p_offset,
                          each.p_filesz, each.p_memsz});
    }
    const std::string fault = fault_in_loading(placed_, segments);
    if (!fault.empty()) refuse(fault);
    const Address code = image_.entry(Function::init);
    const auto is_known = [&](std::uint64_t at) {
      return image_.has_word(at) ||
             std::ranges::count(image_.symbols_, at, &Symbol::value) != 0;
    };
    for (const Placed& section : placed_) {
      Section& loaded = *std::ranges::find(image_.sections_, section.runs_at,
                                           &Section::start);
      loaded.is_initialised =
          is_there_at_reset(section, segments, code, is_known);
      loaded.writable |= is_in_ram(section, segments);
    }
  }

  void read_symbols(Elf_Scn* section, const GElf_Shdr& header) {
    Elf_Data* data = elf_getdata(section, nullptr);
    if (data == nullptr) damaged();
    GElf_Sym symbol{};
    for (int i = 0; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      const char* name = elf_strptr(elf_.get(), header.sh_link, symbol.st_name);
      if (name == nullptr || symbol.st_shndx == SHN_UNDEF) continue;
      image_.symbols_.push_back({name, static_cast<Address>(symbol.st_value),
                                 static_cast<std::uint32_t>(symbol.st_size),
                                 GELF_ST_BIND(symbol.st_info) != STB_LOCAL,
                                 GELF_ST_TYPE(symbol.st_info) == STT_FUNC});
    }
  }

  /// Link-time optimisation can make a function local, so a local one will do
  /// if no other has its name.
  [[nodiscard]] Address find_entry(Function function) const {
    if (image_.symbols_.empty())
      refuse("has no symbols; give the file from before it was stripped");
    const std::string name = name_of(function);
    std::set<Address> globals;
    std::set<Address> locals;
    for (const Symbol& each : image_.symbols_) {
      if (each.name == name)
        (each.is_global ? globals : locals).insert(each.value);
    }
    const std::set<Address>& found = globals.empty() ? locals : globals;
    if (found.size() > 1) refuse("has more than one " + name);
    if (found.empty()) {
      refuse(fmt::format(
          "has no {0}; if the linker dropped it, link with -Wl,-u,{0}", name));
    }
    if (!image_.processor_.convention.points_to_code(*found.begin()))
      refuse(fmt::format("is not for a Cortex-M: {} is not Thumb code", name));
    return *found.begin();
  }

  const std::string& path_;
  Image& image_;
  std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, elf_end};
  std::vector<Placed> placed_;
  std::uint64_t code_ = 0;
  std::uint64_t globals_ = 0;
};

Image::Image(const std::string& path) { Loader(path, *this).load(); }

const Section* Image::section_at(Address address) const {
  for (const Section& each : sections_) {
    if (address - each.start < each.bytes.size()) return &each;
  }
  return nullptr;
}

firmware::Processor::Code Image::code_at(Address address) const {
  const Section* section = section_at(address);
  if (section == nullptr || !section->is_initialised) return {};
  return std::span(section->bytes).subspan(address - section->start);
}

bool Image::has_word(std::uint64_t value) const {
  for (const Section& each : sections_) {
    for (Address i = 0; i < each.bytes.size(); i += 4) {
      if (word_at(each.start + i) == value) return true;
    }
  }
  return false;
}

std::optional<Address> Image::word_at(Address address) const {
  const Section* section = section_at(address);
  if (section == nullptr || section != section_at(address + 3))
    return std::nullopt;
  Address word = 0;
  for (Address i = 4; i-- > 0;)
    word = word << 8U | section->bytes[address - section->start + i];
  return word;
}

const Symbol* Image::symbol_at(Address address) const {
  const auto found = std::ranges::find_if(symbols_, [&](const Symbol& each) {
    return address - each.start() < each.size;
  });
  return found == symbols_.end() ? nullptr : &*found;
}

std::string Image::function_at(Address address) const {
  const Symbol* symbol = symbol_at(address);
  return symbol == nullptr ? describe(address) : demangled(symbol->name);
}

std::string Image::describe(Address address) const {
  const Symbol* symbol = symbol_at(address);
  if (symbol == nullptr) return fmt::format("0x{:X}", address);
  return fmt::format("0x{:X} ({}+{})", address, demangled(symbol->name),
                     address - symbol->start());
}

const char* name_of(Function function) {
  constexpr std::array kNames = {"mondex_card_init", "mondex_card_issue",
                                 "mondex_card_power_up",
                                 "mondex_card_transmit"};
  return kNames.at(static_cast<std::size_t>(function));
}

}  // namespace mondex::chip
