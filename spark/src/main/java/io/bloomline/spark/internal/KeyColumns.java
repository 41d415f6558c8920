package io.bloomline.spark.internal;

import io.bloomline.Key;
import io.bloomline.KeyType;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Which columns can make a key, and how their values become its fields. Builds and lookups both come here. */
public final class KeyColumns {
    /** Spark holds a date as days since 1970, and a timestamp as microseconds. */
    private static final List<DataType> HELD_AS_INTEGERS = List.of(
            DataTypes.ByteType,
            DataTypes.ShortType,
            DataTypes.IntegerType,
            DataTypes.LongType,
            DataTypes.DateType,
            DataTypes.TimestampType,
            DataTypes.TimestampNTZType);

    private static final String LONG_TYPES = "an integer, a DECIMAL with no fraction, a DATE or a TIMESTAMP";

    private KeyColumns() {}

    /** The data's key columns alone, in the key's order. */
    public static Dataset<Row> select(Dataset<?> data, List<Column> key) {
        Dataset<Row> selected = data.select(requireSome(key).toArray(Column[]::new));
        if (selected.schema().size() != key.size()) {
            throw new IllegalArgumentException("each part of the key must be one column, but " + key + " gives "
                    + selected.schema().size());
        }
        return selected;
    }

    static List<Column> requireSome(List<Column> key) {
        if (key.isEmpty()) {
            throw new IllegalArgumentException("the key needs at least one column");
        }
        return key;
    }

    static boolean isHeldAsInteger(DataType type) {
        return HELD_AS_INTEGERS.contains(type);
    }

    private static boolean isLong(DataType type) {
        return isHeldAsInteger(type) || type instanceof DecimalType decimal && decimal.scale() == 0;
    }

    /** The type of key that these columns make, if they make one at all. */
    static KeyType keyTypeOf(List<StructField> columns) {
        return columns.size() == 1 && isLong(columns.get(0).dataType()) ? KeyType.LONG : KeyType.BYTES;
    }

    /** Says why these columns cannot supply such keys, if they cannot. */
    static Optional<String> mismatch(List<StructField> columns, KeyType keyType) {
        Optional<String> unfit =
                columns.stream().flatMap(column -> whyNoField(column).stream()).findFirst();
        if (unfit.isPresent() || keyTypeOf(columns) == keyType) {
            return unfit;
        }
        String given = columns.size() == 1
                ? "the key column is " + columns.get(0).dataType().sql()
                : "the key has " + columns.size() + " columns";
        return Optional.of(given + ", but a filter of "
                + (keyType == KeyType.LONG
                        ? "long keys takes one column: " + LONG_TYPES
                        : "byte keys takes STRING, BINARY or several columns"));
    }

    private static Optional<String> whyNoField(StructField column) {
        // Spark presents a CHAR(n) column as a STRING, and keeps the declared type in its metadata.
        DataType type = CharVarcharUtils.getRawType(column.metadata()).getOrElse(column::dataType);
        String subject = "the key column " + column.name() + " is " + type.sql();
        if (type instanceof CharType) {
            return Optional.of(subject + ", whose padding depends on its length, so a filter would miss values that"
                    + " a join matches: take rtrim of the column, both to build and to look up");
        }
        if (column.dataType() instanceof StringType text && !text.supportsBinaryEquality()) {
            return Optional.of(subject + ", but a filter compares bytes, so it would miss strings that this collation"
                    + " calls equal: normalize the column and collate it as UTF8_BINARY");
        }
        return isLong(type) || type instanceof StringType || type.equals(DataTypes.BinaryType)
                ? Optional.empty()
                : Optional.of(subject + ", but a key is made of columns that are STRING, BINARY, " + LONG_TYPES);
    }

    /**
     * Appends a value in Spark's internal form. A string's bytes are not decoded, so malformed text stays one key. A
     * null is an empty field, because Spark reads an empty CSV cell as null and the command line as empty text.
     */
    static void put(Key key, @Nullable Object value) {
        if (value == null) {
            key.put("");
        } else if (value instanceof UTF8String text) {
            key.put(text.getByteBuffer());
        } else if (value instanceof byte[] bytes) {
            key.put(bytes);
        } else if (exceedsLong(value)) {
            throw new IllegalArgumentException("the key " + value + " does not fit a signed 64-bit integer: cast the"
                    + " column to STRING, both to build and to look up");
        } else {
            key.put(value instanceof Decimal decimal ? decimal.toLong() : ((Number) value).longValue());
        }
    }

    static boolean exceedsLong(@Nullable Object value) {
        return value instanceof Decimal decimal
                && decimal.precision() > Decimal.MAX_LONG_DIGITS()
                && decimal.toJavaBigInteger().bitLength() >= Long.SIZE;
    }
}
