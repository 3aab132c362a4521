package dev.tend.linux.disk;

import dev.tend.api.Failure;
import dev.tend.linux.libc.CFunction;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Carries extended attributes, and with them ACLs and security labels, over to a new file. */
final class ExtendedAttributes {
  private static final CFunction LISTXATTR = new CFunction("listxattr");
  private static final CFunction GETXATTR = new CFunction("getxattr");
  private static final CFunction FSETXATTR = new CFunction("fsetxattr");
  private static final CFunction FREMOVEXATTR = new CFunction("fremovexattr");

  private static final String ACL = "system.posix_acl_access";
  private static final String CAPABILITY = "security.capability";

  /** Hashes and signatures, which would be wrong for the new content. */
  private static final List<String> OF_THE_CONTENT = List.of("security.ima", "security.evm");

  private static final int ACL_HEADER = 4;
  private static final int ACL_ENTRY = 8;
  private static final int ACL_OWNER = 0x01;
  private static final int ACL_MASK = 0x10;
  private static final int ACL_OTHER = 0x20;

  private ExtendedAttributes() {}

  /** The caller must set the new file's mode afterwards. */
  static void copy(PinnedEntry from, int to, boolean withCapabilities) throws Failure {
    try (Scratch scratch = Scratch.take()) {
      // The folder's default ACL is for new files, and this one only stands in for an old one.
      FREMOVEXATTR.callInt(to, scratch.text(ACL));
    }
    for (String name : names(from)) {
      if (!OF_THE_CONTENT.contains(name) && (withCapabilities || !name.equals(CAPABILITY))) {
        int result = copyOne(from, to, name);
        if (result == Errno.EACCES) {
          // Even the owner needs write permission to set a user attribute.
          Syscalls.chmodOpen(to, 0200);
          result = copyOne(from, to, name);
        }
        Errno.check(result, "keep the attribute " + name + " of", from.path());
      }
    }
  }

  private static List<String> names(PinnedEntry file) throws Failure {
    List<String> names = new ArrayList<>();
    try (Scratch scratch = Scratch.take()) {
      long path = scratch.text(Syscalls.pathOf(file.descriptor()));
      int end = LISTXATTR.callInt(path, scratch.address, Scratch.DATA);
      Errno.check(end == Errno.ENOTSUP ? 0 : end, "list the attributes of", file.path());
      for (int at = 0; at < end; ) {
        byte[] name = scratch.textAt(at);
        names.add(Names.decode(name));
        at += name.length + 1;
      }
    }
    return names;
  }

  private static int copyOne(PinnedEntry from, int to, String name) {
    try (Scratch scratch = Scratch.take()) {
      long path = scratch.text(Syscalls.pathOf(from.descriptor()));
      long key = scratch.text(name);
      int size = GETXATTR.callInt(path, key, scratch.address, Scratch.DATA);
      if (size < 0) {
        return size == Errno.ENODATA ? 0 : size;
      }
      if (name.equals(ACL)) {
        withholdMode(scratch.bytes, size);
      }
      int result = FSETXATTR.callInt(to, key, scratch.address, size, 0);
      // A mount with one fixed SELinux context shows a label but takes none.
      return result == Errno.ENOTSUP ? 0 : result;
    }
  }

  /** Setting an ACL sets the mode too, and the old mode may be wider than the new. */
  private static void withholdMode(ByteBuffer acl, int size) {
    for (int at = ACL_HEADER; at < size; at += ACL_ENTRY) {
      int tag = acl.getShort(at);
      if (tag == ACL_OWNER || tag == ACL_MASK || tag == ACL_OTHER) {
        acl.putShort(at + Short.BYTES, (short) 0);
      }
    }
  }
}
