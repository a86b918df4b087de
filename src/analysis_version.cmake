# A script. It writes OUTPUT, a source file with a hash of TOOLCHAIN and of the files listed in LIST.
file(STRINGS ${LIST} files)
set(hashes ${TOOLCHAIN})
foreach(path ${files})
  file(SHA1 ${path} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 version "${hashes}")
file(WRITE ${OUTPUT} "namespace tilescope { extern const char* const analysis_version = \"${version}\"; }\n")
