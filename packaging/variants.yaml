# The oldest glibc that the package runs on, which is that of RHEL 8.
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
