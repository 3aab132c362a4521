package dev.tend.engine.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.graph.SecretPart;
import dev.tend.api.graph.SecretSource;
import dev.tend.api.graph.Value;
import dev.tend.engine.bind.ResourceSecrets;
import dev.tend.engine.secret.StoredSecret.Piece;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Takes the secrets out of a resource's fields for its undo record. {@link SecretRecovery} puts
 * them back.
 *
 * @param files the files that the resource owns or touches, in which a secret may be found again
 * @param prefix Tend's prefix; a secret's file in it was copied there by {@code --remote} for one
 *     run, and cannot be read again
 */
public record RecordedFields(String salt, List<String> files, Path prefix) {
  /**
   * Gives the fields as they may be stored.
   *
   * @param standIns gives the stand-in of a field whose secrets the undo does not need
   */
  public Value.Mapping of(Value.Mapping fields, Function<String, Optional<String>> standIns) {
    List<Value.Entry> entries = new ArrayList<>();
    for (Value.Entry field : fields.entries()) {
      Value stored =
          StoredSecret.replaceIn(
              field.value(),
              leaf -> isSecret(leaf) ? store(leaf, standIns.apply(field.key())) : leaf);
      entries.add(new Value.Entry(field.key(), field.place(), stored));
    }
    return new Value.Mapping(entries, fields.place());
  }

  private Value store(Value secret, Optional<String> standIn) {
    SecretFingerprint whole = SecretFingerprint.of(bytesOf(secret), salt);
    List<List<String>> pieces;
    if (standIn.isPresent() && files.isEmpty()) {
      pieces = List.of();
    } else if (secret instanceof Value.Text text) {
      pieces = piecesOf(text, standIn.isEmpty());
    } else if (standIn.isPresent()) {
      pieces = List.of(Piece.FIND.with(whole));
    } else {
      return secret;
    }
    return new StoredSecret(whole, pieces, files, standIn.orElse("")).toValue();
  }

  private List<List<String>> piecesOf(Value.Text value, boolean needed) {
    List<List<String>> pieces = new ArrayList<>();
    String text = value.text();
    int done = 0;
    for (SecretPart part : value.secretParts()) {
      String secret = text.substring(part.start(), part.end());
      // A kind may write a value without the white space around it.
      String core = secret.strip();
      int start = needed ? part.start() : part.start() + secret.indexOf(core);
      pieces.add(Piece.PUBLIC.with(text.substring(done, start)));
      if (needed) {
        pieces.add(part.source().flatMap(this::pieceOf).orElse(Piece.CLEAR.with(secret)));
      } else if (!core.isEmpty()) {
        pieces.add(Piece.FIND.with(SecretFingerprint.of(core.getBytes(UTF_8), salt)));
      }
      done = needed ? part.end() : start + core.length();
    }
    pieces.add(Piece.PUBLIC.with(text.substring(done)));
    return pieces;
  }

  private Optional<List<String>> pieceOf(SecretSource source) {
    return switch (source) {
      case SecretSource.FromVariable variable -> Optional.of(Piece.VARIABLE.with(variable.name()));
      case SecretSource.FromFile file ->
          Optional.of(Piece.FILE.with(file.path())).filter(_ -> !file.path().startsWith(prefix));
      case SecretSource.FromEncrypted encrypted ->
          Optional.of(
              Piece.ENCRYPTED.with(
                  Base64.getEncoder().encodeToString(encrypted.content().toArray())));
      case SecretSource.FromCommand command -> {
        List<String> arguments = new ArrayList<>(command.words());
        arguments.addFirst(command.folder().toString());
        yield Optional.of(Piece.COMMAND.with(arguments))
            .filter(_ -> !command.folder().startsWith(prefix));
      }
    };
  }

  /** Whether a record's fields and those of a new one had equal values, secrets included. */
  public static boolean areEqual(Value.Mapping recorded, Value.Mapping fresh) {
    if (recorded.equals(fresh)) {
      return true;
    }
    // A recorded secret may be in clear, if the undo needs it or the ledger had format 1, so both
    // sides are compared by fingerprint.
    String salt = StoredSecret.saltIn(fresh);
    return fingerprinted(recorded, salt).equals(fingerprinted(fresh, salt));
  }

  private static Value fingerprinted(Value fields, String salt) {
    return StoredSecret.replaceIn(
        fields,
        leaf -> {
          StoredSecret stored = StoredSecret.of(leaf);
          return stored != null
              ? Value.of(stored.fingerprint())
              : isSecret(leaf) ? Value.of(SecretFingerprint.of(bytesOf(leaf), salt)) : leaf;
        });
  }

  /** The fields of a record or of a graph, with one mask in place of each secret value. */
  public static Value masked(Value.Mapping fields) {
    return StoredSecret.replaceIn(
        fields,
        leaf ->
            isSecret(leaf) || StoredSecret.of(leaf) != null
                ? Value.of(ResourceSecrets.MASK)
                : leaf);
  }

  private static boolean isSecret(Value leaf) {
    return (leaf instanceof Value.Text text && text.secret())
        || (leaf instanceof Value.Binary binary && binary.secret());
  }

  private static byte[] bytesOf(Value leaf) {
    return leaf instanceof Value.Text text
        ? text.text().getBytes(UTF_8)
        : ((Value.Binary) leaf).bytes().toArray();
  }
}
