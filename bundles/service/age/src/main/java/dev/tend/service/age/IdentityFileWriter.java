package dev.tend.service.age;

import com.exceptionfactory.jagged.x25519.X25519KeyPairGenerator;
import dev.tend.api.Bytes;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Makes a private key, in a file such as {@code age-keygen} writes. */
record IdentityFileWriter(Disk disk) {
  /** Returns false if the name is taken, even by a process that was only just quicker. */
  boolean createIfMissing(Path file) throws IOException, InterruptedException {
    if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
      return false;
    }
    FileDrafts.makeFolderOf(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    try (FileDrafts drafts = new FileDrafts(disk)) {
      return drafts.createIfMissing(file, newKey(), Access.KEEP.withMode(0600));
    }
  }

  private static Bytes newKey() {
    try {
      KeyPair pair = new X25519KeyPairGenerator().generateKeyPair();
      return Bytes.utf8(
          "# created: %s\n# public key: %s\n%s\n"
              .formatted(
                  Instant.now().truncatedTo(ChronoUnit.SECONDS),
                  pair.getPublic(),
                  pair.getPrivate()));
    } catch (NoSuchAlgorithmException everyJdkHasIt) {
      throw new AssertionError(everyJdkHasIt);
    }
  }
}
