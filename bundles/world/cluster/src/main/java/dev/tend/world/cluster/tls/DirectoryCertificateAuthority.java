package dev.tend.world.cluster.tls;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Machine;
import dev.tend.host.cluster.CredentialIssuer;
import dev.tend.kit.disk.FileTrees;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** A CA in {@code ca/} of a folder, and what it has issued in {@code hosts/NAME/}. */
@Component
public final class DirectoryCertificateAuthority implements CredentialIssuer {
  private static final FileAttribute<?> PRIVATE =
      PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));

  private final Machine machine;

  @Activate
  public DirectoryCertificateAuthority(@Reference Machine machine) {
    this.machine = machine;
  }

  @Override
  public Map<String, Path> issue(Path folder, List<String> hosts)
      throws IOException, InterruptedException {
    Map<String, Path> places = new LinkedHashMap<>();
    List<CertificateSubject> applicants = new ArrayList<>();
    for (String word : hosts) {
      CertificateSubject host = CertificateSubject.parse(word);
      Path place = folder.resolve("hosts").resolve(host.name());
      if (places.put(host.name(), place) != null) {
        throw new Failure(
            host.name() + " is named twice; give its addresses once, with commas between them");
      }
      if (Files.exists(place, LinkOption.NOFOLLOW_LINKS)) {
        throw new Failure(
            place
                + " exists, and is never overwritten; to issue new credentials, move it away first");
      }
      applicants.add(host);
    }
    try {
      CertifiedKey authority = authorityIn(folder);
      for (CertificateSubject host : applicants) {
        CertifiedKey issued = authority.issue(host);
        Bytes ca = authority.certificateInPem();
        write(
            folder.resolve("hosts").resolve(host.name()),
            Map.of(
                "ca.pem", ca, "cert.pem", issued.certificateInPem(), "key.pem", issued.keyInPem()));
      }
    } catch (GeneralSecurityException | IllegalStateException e) {
      throw new Failure(
          folder.resolve("ca")
              + " holds no valid CA of Tend's; restore its two files, or name a new folder");
    } catch (FileSystemException e) {
      throw new Failure(e.getFile() + " cannot be used: " + Failure.reasonOf(e));
    }
    return places;
  }

  private CertifiedKey authorityIn(Path folder)
      throws IOException, GeneralSecurityException, InterruptedException {
    Path home = folder.resolve("ca");
    if (Files.exists(home)) {
      return CertifiedKey.read(home.resolve("ca.pem"), home.resolve("ca-key.pem"));
    }
    if (Files.exists(folder.resolve("hosts"))) {
      throw new Failure(
          home
              + " is missing, and the hosts beside it would trust no new CA; restore it, or name a new folder");
    }
    CertifiedKey authority = CertifiedKey.newAuthority();
    write(home, Map.of("ca.pem", authority.certificateInPem(), "ca-key.pem", authority.keyInPem()));
    return authority;
  }

  /** Writes the directory atomically. It fails if one that is not empty is already there. */
  private void write(Path folder, Map<String, Bytes> files)
      throws IOException, InterruptedException {
    Path parent = Files.createDirectories(Objects.requireNonNull(folder.getParent()), PRIVATE);
    Path draft = Files.createTempDirectory(parent, ".draft-", PRIVATE);
    try {
      for (var file : files.entrySet()) {
        Path path = draft.resolve(file.getKey());
        machine.disk().replace(path, file.getValue(), Access.KEEP.withMode(0600));
      }
      Files.move(draft, folder, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      FileTrees.delete(draft);
    }
  }
}
