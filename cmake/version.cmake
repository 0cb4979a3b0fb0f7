# Writes version.cpp, with the commit that is being built.

# `git archive` puts the commit here, for a tree that has no repository.
set(COMMIT "$Format:%H$")
if(COMMIT MATCHES "Format")
  execute_process(OUTPUT_VARIABLE COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND git --git-dir=.git describe --always --abbrev=40 --exclude=*
      --dirty=-modified
    WORKING_DIRECTORY ${SOURCE} ERROR_QUIET)
endif()
if(NOT COMMIT)
  set(COMMIT unknown)
endif()
configure_file(${SOURCE}/tools/version.cpp.in version.cpp @ONLY)
