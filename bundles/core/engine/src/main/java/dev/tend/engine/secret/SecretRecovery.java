package dev.tend.engine.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.gapi.Keyring;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.SecretPart;
import dev.tend.api.graph.SecretSource;
import dev.tend.api.graph.Value;
import dev.tend.api.machine.Command;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Exit;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.SecretVariables;
import dev.tend.engine.secret.StoredSecret.Piece;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts the secrets back into the fields of an undo record, which {@link RecordedFields} made. */
public final class SecretRecovery {
  private static final int LARGEST_FILE = 64 << 20;

  private final Machine machine;
  private final Keyring keyring;
  private final Map<List<String>, String> fetched = new HashMap<>();

  public SecretRecovery(Machine machine, Keyring keyring) {
    this.keyring = keyring;
    this.machine = machine;
  }

  /** Fails if a secret that the undo needs cannot be read from its source. */
  public Declaration restore(Declaration recorded) throws Failure, InterruptedException {
    Map<Value, Value> restored = new HashMap<>();
    for (Value stored : StoredSecret.allIn(recorded.fields())) {
      restored.put(
          stored, valueOf(Objects.requireNonNull(StoredSecret.of(stored)), recorded.place()));
    }
    Value fields = StoredSecret.replaceIn(recorded.fields(), it -> restored.getOrDefault(it, it));
    return new Declaration(
        recorded.id(), (Value.Mapping) fields, recorded.meta(), recorded.place());
  }

  private Value valueOf(StoredSecret stored, Place place) throws Failure, InterruptedException {
    Value standIn = new Value.Text(stored.standIn(), true, place);
    StringBuilder text = new StringBuilder();
    List<SecretPart> parts = new ArrayList<>();
    for (List<String> piece : stored.pieces()) {
      Piece sort = Piece.valueOf(piece.getFirst());
      int start = text.length();
      if (sort == Piece.FIND) {
        Bytes found = find(SecretFingerprint.parse(piece.get(1)), stored.files());
        if (found == null || found.text().isEmpty()) {
          return found == null ? standIn : new Value.Binary(found, true, place);
        }
        text.append(found.lossyText());
      } else {
        text.append(sort == Piece.PUBLIC || sort == Piece.CLEAR ? piece.get(1) : fetch(piece));
      }
      if (sort != Piece.PUBLIC) {
        parts.add(new SecretPart(start, text.length(), Optional.empty()));
      }
    }
    return stored.pieces().isEmpty()
        ? standIn
        : new Value.Text(text.toString(), true, place, parts);
  }

  private @Nullable Bytes find(SecretFingerprint secret, List<String> files) {
    for (String file : files) {
      try {
        byte[] content = read(file);
        int at = secret.indexIn(content, 0);
        if (at >= 0) {
          return Bytes.copyOf(Arrays.copyOfRange(content, at, at + secret.length()));
        }
      } catch (IOException _) {
        // The kind's undo reads the file too, and reports what is wrong with it.
      }
    }
    return null;
  }

  private byte[] read(String path) throws IOException {
    try (Entry file =
            machine.disk().follow(Path.of(path)).orElseThrow(() -> new Failure(path + " is gone"));
        InputStream in = file.read()) {
      return in.readNBytes(LARGEST_FILE);
    }
  }

  private String fetch(List<String> piece) throws Failure, InterruptedException {
    String secret = fetched.get(piece);
    try {
      if (secret == null) {
        secret = readSource(Piece.valueOf(piece.getFirst()), piece.subList(1, piece.size()));
      }
      if (secret.isEmpty()) {
        throw new Failure("its source is empty");
      }
    } catch (IOException e) {
      throw new Failure(
          "its undo needs a secret that cannot be read again (%s); provide that once more, or give up with tend ledger forget"
              .formatted(e.getMessage()));
    }
    fetched.put(piece, secret);
    return secret;
  }

  /** The keyring's own advice is left out, since no rekey reaches the ledger's copy. */
  private Bytes decrypt(String base64) throws Failure {
    Bytes encrypted = Bytes.copyOf(Base64.getDecoder().decode(base64));
    try {
      return keyring.decrypt("the ledger's copy", encrypted).orElse(Bytes.EMPTY);
    } catch (Failure _) {
      throw new Failure(
          "it is encrypted, and needs --identity with a key that opened it when it was last used");
    }
  }

  private String readSource(Piece sort, List<String> arguments)
      throws IOException, InterruptedException {
    String first = arguments.getFirst();
    if (sort == Piece.FILE) {
      return SecretSource.secretIn(new String(read(first), UTF_8));
    } else if (sort == Piece.ENCRYPTED) {
      return SecretSource.secretIn(decrypt(first).lossyText());
    } else if (sort == Piece.VARIABLE) {
      SecretVariables.add(first);
      return Optional.ofNullable(System.getenv(first))
          .orElseThrow(() -> new Failure("the environment variable " + first + " is not set"));
    }
    Command command =
        Command.of(arguments.subList(1, arguments.size()))
            .withFolder(Path.of(first))
            .withTimeout(SecretSource.FromCommand.TIMEOUT);
    Exit exit = machine.processes().run(command);
    if (!exit.succeeded() || exit.truncated()) {
      throw new Failure("the command " + arguments.get(1) + " has failed");
    }
    return SecretSource.secretIn(exit.stdout().lossyText());
  }
}
