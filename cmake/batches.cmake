# compile_in_batches(TARGET [REGEX...])
#
# Most of the time to compile one of our sources goes on the headers and
# templates that it shares with its neighbours. So a target's sources are joined
# and compiled as one file. Each REGEX sets apart the sources whose paths match
# it as a further batch. tools/lint reads the same batches.
#
# The sources of a batch see each other's anonymous namespaces, so a name that
# is declared there must be unique in its batch. Configure with
# -DMONDEX_BATCHES=OFF to compile each source alone.
function(compile_in_batches target)
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${MONDEX_BATCHES} UNITY_BUILD_MODE GROUP)
  # GCC takes an included source for a header, and then warns about its use of
  # an anonymous namespace.
  target_compile_options(${target} PRIVATE
    $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    set(batch rest)
    foreach(pattern IN LISTS ARGN)
      if(source MATCHES "${pattern}")
        string(MAKE_C_IDENTIFIER "${pattern}" batch)
        break()
      endif()
    endforeach()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${batch})
  endforeach()
endfunction()
