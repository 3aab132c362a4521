package dev.tend.ledger;

import dev.tend.api.graph.ResourceId;
import dev.tend.engine.spi.Scope;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Columns that several tables have. */
final class Rows {
  private Rows() {}

  static ResourceId idOf(ResultSet row) throws SQLException {
    return new ResourceId(row.getString("kind"), row.getString("name"));
  }

  static Scope scopeOf(ResultSet row) throws SQLException {
    return new Scope(row.getString("graph"), row.getString("source"));
  }
}
