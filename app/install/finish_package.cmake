# CPack runs this on the staged files, before it packs them.
if(CPACK_RAYSMITH_NARROWED_BY_RUN)
  message(FATAL_ERROR "./run built this for a few GPUs only. First build as docs/install.md says.")
endif()
set(stage ${CPACK_TEMPORARY_DIRECTORY})

file(GLOB_RECURSE manual ${stage}/raysmith.1)
execute_process(COMMAND gzip -9n ${manual} COMMAND_ERROR_IS_FATAL ANY)
# Whatever the packager's umask.
execute_process(COMMAND chmod -R u=rwX,go=rX ${stage} COMMAND_ERROR_IS_FATAL ANY)

# CPack's own search would make the viewer's libraries, and so all of X, a must for servers too.
file(GLOB_RECURSE library ${stage}/libraysmith.so)
file(GLOB_RECURSE viewer ${stage}/libraysmith-view.so ${stage}/libraysmith-web.so)
file(GLOB program ${stage}${CPACK_PACKAGING_INSTALL_PREFIX}/*bin/raysmith)
set(scratch ${CPACK_TOPLEVEL_DIRECTORY}/shlibdeps)
file(WRITE ${scratch}/debian/control "") # dpkg-shlibdeps insists on one
execute_process(COMMAND dpkg-shlibdeps -O --warnings=0 ${program} ${library} -dRecommends ${viewer}
                WORKING_DIRECTORY ${scratch} OUTPUT_VARIABLE found ERROR_VARIABLE errors
                RESULT_VARIABLE status)
if(NOT status EQUAL 0 OR NOT found MATCHES "shlibs:Depends=([^\n]+)")
  message(FATAL_ERROR "dpkg-shlibdeps, from the package dpkg-dev, failed: ${status}\n${errors}")
endif()
set(CPACK_DEBIAN_PACKAGE_DEPENDS ${CMAKE_MATCH_1})
if(found MATCHES "shlibs:Recommends=([^\n]+)")
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS ${CMAKE_MATCH_1} ${CPACK_DEBIAN_PACKAGE_RECOMMENDS})
endif()
