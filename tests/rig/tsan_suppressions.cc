// Reports of TSan that are not faults.

#ifdef __SANITIZE_THREAD__
extern "C" const char* __tsan_default_suppressions() {
  return
      // Copies of an absl::Status share a counted message. The count is atomic, but it is lowered
      // inside the prebuilt Abseil, where TSan cannot see that.
      "race:StatusRep::Unref\n"
      "race:Status::Unref\n"
      // ConnectionLimit looks at descriptors that other threads may have closed or used again. That
      // is how it learns that they have: the inode differs.
      "race:InodeOf\n";
}
#endif
