package dev.tend.service.remote.ssh;

import dev.tend.api.Failure;
import dev.tend.api.Sha256;
import dev.tend.api.machine.SecretVariables;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** This installation of Tend, as it is sent to a host. */
public final class DistributionArchive {
  private static final int LENGTH_OF_ID = 16;

  private final Path home;
  private final String id;
  private long size;

  public DistributionArchive(Path home) throws Failure {
    this.home = home;
    Path list = home.resolve("lib/SHA256SUMS");
    try {
      id = Sha256.hex(Files.newInputStream(list)).substring(0, LENGTH_OF_ID);
    } catch (IOException e) {
      throw new Failure(list + " cannot be read; install Tend again");
    }
  }

  /** The start of a hash of all its files. */
  String id() {
    return id;
  }

  /** The platform of this build, as {@code uname -sm} prints it. */
  static String platform() {
    String architecture = System.getProperty("os.arch");
    return "Linux " + (architecture.equals("amd64") ? "x86_64" : architecture);
  }

  public Path askpass() {
    return home.resolve("lib/askpass");
  }

  /** Makes the archive once more just to count its bytes, which spares a temporary file. */
  synchronized long size() throws IOException, InterruptedException {
    if (size == 0) {
      size = archiveTo(OutputStream.nullOutputStream());
    }
    return size;
  }

  long archiveTo(OutputStream out) throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder("tar", "-cf", "-", "-C", home.toString());
    builder.command().addAll(List.of("bin", "lib", "runtime", "share"));
    Process tar =
        SecretVariables.removeFrom(builder).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    try (InputStream archive = tar.getInputStream()) {
      long written = archive.transferTo(out);
      if (tar.waitFor() != 0) {
        throw SshException.permanent("tar cannot read all of " + home + "; install Tend again");
      }
      return written;
    } finally {
      tar.destroy();
    }
  }
}
