// prebind FILE...: makes a closed set of programs and shared libraries quicker to load, in place.
//
// gRPC comes as some ninety shared libraries and no static one, and most of a short command's time
// goes to the dynamic loader. This does beforehand what the linker's -Bsymbolic and
// -z noseparate-code would have done, wherever that cannot change what a symbol means.

#include <elf.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace {

// An x86-64 ELF file, as a linker wrote it.
class Elf {
 public:
  explicit Elf(const char* path) : path_(path) {
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    bytes_.resize(file ? static_cast<size_t>(file.tellg()) : 0);
    file.seekg(0).read(bytes_.data(), std::ssize(bytes_));
  }

  const char* path() const { return path_; }
  bool valid() const { return bytes_.starts_with(ELFMAG); }
  bool Save() const {
    return std::ofstream(path_, std::ios::binary)
        .write(bytes_.data(), std::ssize(bytes_))
        .flush()
        .good();
  }

  std::span<Elf64_Phdr> segments() { return {At<Elf64_Phdr>(header().e_phoff), header().e_phnum}; }
  std::span<Elf64_Shdr> sections() { return {At<Elf64_Shdr>(header().e_shoff), header().e_shnum}; }

  template <class Entry>
  std::span<Entry> Entries(const Elf64_Shdr& section) {
    return {At<Entry>(section.sh_offset), section.sh_size / sizeof(Entry)};
  }

  std::string_view Name(const Elf64_Shdr& table, const Elf64_Sym& symbol) {
    return At<char>(sections()[table.sh_link].sh_offset + symbol.st_name);
  }

 private:
  template <class T>
  T* At(size_t offset) {
    return reinterpret_cast<T*>(bytes_.data() + offset);
  }
  const Elf64_Ehdr& header() { return *At<Elf64_Ehdr>(0); }

  const char* path_;
  std::string bytes_;
};

// How many files define each symbol.
using Definitions = std::unordered_map<std::string_view, int>;

void CountDefinitions(Elf& elf, Definitions& definitions) {
  for (const Elf64_Shdr& table : elf.sections()) {
    if (table.sh_type != SHT_DYNSYM) continue;
    for (const Elf64_Sym& symbol : elf.Entries<Elf64_Sym>(table)) {
      if (symbol.st_shndx != SHN_UNDEF) ++definitions[elf.Name(table, symbol)];
    }
  }
}

// Five in six of the loader's searches by name end in the library that asked. If no other file
// defines the name, the search can end nowhere else, and becomes an addition.
void BindOwnSymbols(Elf& elf, const Definitions& definitions) {
  for (const Elf64_Shdr& section : elf.sections()) {
    if (section.sh_type != SHT_RELA) continue;
    const Elf64_Shdr& table = elf.sections()[section.sh_link];
    for (Elf64_Rela& relocation : elf.Entries<Elf64_Rela>(section)) {
      const auto type = ELF64_R_TYPE(relocation.r_info);
      if (type != R_X86_64_64 && type != R_X86_64_GLOB_DAT) continue;
      const Elf64_Sym& symbol = elf.Entries<Elf64_Sym>(table)[ELF64_R_SYM(relocation.r_info)];
      const auto kind = ELF64_ST_TYPE(symbol.st_info);
      const bool own = symbol.st_shndx != SHN_UNDEF && symbol.st_shndx < SHN_LORESERVE;
      if (own && (kind == STT_FUNC || kind == STT_OBJECT) &&
          definitions.at(elf.Name(table, symbol)) == 1) {
        relocation.r_info = ELF64_R_INFO(0, R_X86_64_RELATIVE);
        relocation.r_addend += static_cast<Elf64_Sxword>(symbol.st_value);
      }
    }
  }
}

// Each segment costs a system call and a page fault. A small library's constants share one with its
// code. A large one's stay apart, and so cannot be run.
void JoinReadOnlySegments(Elf& elf) {
  constexpr Elf64_Addr kSmall = 256 << 10;
  Elf64_Phdr* first = nullptr;
  for (Elf64_Phdr& segment : elf.segments()) {
    if (segment.p_type != PT_LOAD) continue;
    const Elf64_Addr end = segment.p_vaddr + segment.p_memsz;
    if ((segment.p_flags & PF_W) != 0 || segment.p_vaddr != segment.p_offset || end > kSmall)
      return;
    if (first == nullptr) {
      first = &segment;
      continue;
    }
    first->p_flags |= segment.p_flags;
    first->p_filesz = first->p_memsz = end - first->p_vaddr;
    segment.p_type = PT_NULL;
  }
}

int Fail(const char* problem, const Elf& elf) {
  std::fprintf(stderr, "prebind: %s %s\n", problem, elf.path());
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<Elf> files(argv + 1, argv + argc);
  Definitions definitions;
  for (Elf& elf : files) {
    if (!elf.valid()) return Fail("cannot read an ELF file at", elf);
    CountDefinitions(elf, definitions);
  }
  for (Elf& elf : files) {
    BindOwnSymbols(elf, definitions);
    JoinReadOnlySegments(elf);
    if (!elf.Save()) return Fail("cannot write", elf);
  }
}
