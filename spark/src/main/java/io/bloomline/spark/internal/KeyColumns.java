package io.bloomline.spark.internal;

import io.bloomline.KeyType;
import io.bloomline.hash.KeyHasher;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;

/** Which of Spark's types are keys, and how their values are hashed. */
final class KeyColumns {
    private static final List<DataType> INTEGRAL =
            List.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);

    private KeyColumns() {}

    /** Says why a column of this type cannot supply such keys, if it cannot. */
    static Optional<String> mismatch(DataType type, KeyType keyType) {
        if (keyType == KeyType.LONG) {
            return unless(INTEGRAL.contains(type), type, "of long keys takes TINYINT, SMALLINT, INT or BIGINT");
        }
        if (type instanceof StringType text) {
            return unless(
                    text.supportsBinaryEquality(),
                    type,
                    "compares bytes, so it would miss strings that this collation calls equal: normalize the column"
                            + " and collate it as UTF8_BINARY");
        }
        return unless(type.equals(DataTypes.BinaryType), type, "of byte keys takes STRING or BINARY");
    }

    private static Optional<String> unless(boolean fits, DataType type, String rule) {
        return fits ? Optional.empty() : Optional.of("the key column is " + type.sql() + ", but a filter " + rule);
    }

    /** Hashes a value in Spark's internal form. A string's bytes are not decoded, so malformed text stays one key. */
    static long hash(KeyHasher hasher, Object value) {
        if (value instanceof UTF8String text) {
            return hasher.hash(text.getByteBuffer());
        }
        return value instanceof byte[] bytes ? hasher.hash(bytes) : hasher.hash(((Number) value).longValue());
    }

    /** Hashes the first field of a row, which is a {@code BIGINT}, a string or binary, and not null. */
    static ToLongFunction<InternalRow> rowHasher(KeyHasher hasher, DataType type) {
        if (type instanceof StringType) {
            return row -> hash(hasher, row.getUTF8String(0));
        }
        if (type.equals(DataTypes.BinaryType)) {
            return row -> hash(hasher, row.getBinary(0));
        }
        return row -> hasher.hash(row.getLong(0));
    }
}
