package io.bloomline.spark.internal;

import io.bloomline.KeyType;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.analysis.TypeCheckResult;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodeBlock;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The lookup as a Catalyst expression. Unlike a UDF it has its column's type checked during analysis, and is given a
 * string's own bytes and an unboxed long. Catalyst expects a Scala case class, hence the product methods. Java
 * cannot extend {@code UnaryExpression}, whose final methods do not match their generic signatures.
 */
public final class MightContain extends Expression implements Serializable {
    private static final long serialVersionUID = 1L;

    @SuppressWarnings("serial") // Every expression is a case class, and so serializable.
    private final Expression key;

    private final PinnedFile file;
    private transient @Nullable Lookup interpreted;

    /** Public because Catalyst copies expressions by reflection. */
    public MightContain(Expression key, PinnedFile file) {
        this.key = key;
        this.file = file;
    }

    public static Column column(SparkSession spark, String path, Column key) throws IOException {
        return ExpressionUtils.column(new MightContain(ExpressionUtils.expression(key), PinnedFile.pin(spark, path)));
    }

    @Override
    public TypeCheckResult checkInputDataTypes() {
        return KeyColumns.mismatch(key.dataType(), file.plan().keyType())
                .<TypeCheckResult>map(TypeCheckResult.TypeCheckFailure::new)
                .orElseGet(super::checkInputDataTypes);
    }

    @Override
    public ExprCode doGenCode(CodegenContext context, ExprCode result) {
        String lookup = context.addReferenceObj("filter", new Lookup(file), Lookup.class.getName());
        String method = file.plan().keyType() == KeyType.LONG ? "containsLong" : "contains";
        ExprCode value = key.genCode(context);
        String code = "boolean %1$s = %2$s;%nboolean %3$s = !%1$s && %4$s.%5$s(%6$s);"
                .formatted(result.isNull(), value.isNull(), result.value(), lookup, method, value.value());
        return result.copy(
                value.code().$plus(new CodeBlock(seqOf(List.of(code)), seqOf(List.of()))),
                result.isNull(),
                result.value());
    }

    @Override
    public @Nullable Object eval(InternalRow row) {
        Object value = key.eval(row);
        if (value == null) {
            return null;
        }
        if (interpreted == null) {
            interpreted = new Lookup(file);
        }
        return interpreted.contains(value);
    }

    /** Makes Spark interpret a fresh copy each time, so that no plan on the driver keeps a filter alive or stale. */
    @Override
    public boolean stateful() {
        return true;
    }

    @Override
    public boolean nullable() {
        return key.nullable();
    }

    @Override
    public boolean nullIntolerant() {
        return true;
    }

    @Override
    public DataType dataType() {
        return DataTypes.BooleanType;
    }

    @Override
    public String prettyName() {
        return "bloomline_might_contain";
    }

    @Override
    public Seq<Expression> children() {
        return seqOf(List.of(key));
    }

    @Override
    public Expression withNewChildrenInternal(IndexedSeq<Expression> newChildren) {
        return new MightContain(newChildren.head(), file);
    }

    private static <T> Seq<T> seqOf(List<T> items) {
        return CollectionConverters.asScala(items).toList();
    }

    @Override
    public int productArity() {
        return 2;
    }

    @Override
    public Object productElement(int index) {
        return Objects.checkIndex(index, 2) == 0 ? key : file;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof MightContain;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof MightContain lookup && key.equals(lookup.key) && file.equals(lookup.file);
    }

    @Override
    public int hashCode() {
        return Objects.hash(key, file);
    }
}
