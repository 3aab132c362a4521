package dev.tend.service.age;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Bytes;
import dev.tend.api.gapi.Keyring;
import dev.tend.control.spi.SecretService;
import dev.tend.linux.LinuxMachine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A repository whose list of recipients has the key of the prefix in it. */
abstract class SecretsFolderFixture {
  @AutoClose private final LinuxMachine machine = new LinuxMachine();
  final SecretService service = new AgeSecretService(machine);
  final List<String> warnings = new ArrayList<>();
  @TempDir Path folder;
  String ownKey;

  @BeforeEach
  void makeRepository() throws Exception {
    Files.createDirectory(path(".git"));
    ownKey = generateKey("prefix/identity.txt");
    write(".age-recipients", ownKey + "\n");
  }

  Path path(String name) {
    return folder.resolve(name);
  }

  Path write(String name, String text) throws IOException {
    Files.createDirectories(path(name).getParent());
    return Files.writeString(path(name), text);
  }

  String generateKey(String name) throws Exception {
    return service.generateKey(path(name)).publicKeys().getFirst();
  }

  SecretService.Identities identities(String... given) {
    return new SecretService.Identities(
        Stream.of(given).map(this::path).toList(), Optional.of(path("prefix")));
  }

  SecretService.SecretFiles files(String... identities) {
    return service.files(identities(identities), Optional.empty(), warnings::add);
  }

  void encrypt(String name, String secret) throws Exception {
    files().encrypt(path(name), () -> Bytes.utf8(secret));
  }

  Optional<Bytes> decrypt(Keyring keyring, String name) throws IOException {
    return keyring.decrypt(name, Bytes.copyOf(Files.readAllBytes(path(name))));
  }

  String decrypt(String name, String... identities) throws IOException {
    return decrypt(service.keyring(identities(identities), false), name).orElseThrow().lossyText();
  }

  /** Runs a command in the folder. It must succeed. */
  String shell(String command) throws Exception {
    Process process =
        new ProcessBuilder("sh", "-ec", command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = Bytes.copyOf(process.getInputStream().readAllBytes()).lossyText();
    assertThat(process.waitFor()).as("%s: %s", command, output).isZero();
    return output.strip();
  }
}
