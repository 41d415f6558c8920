package io.bloomline.spark;

import static io.bloomline.spark.LocalSpark.SPARK;
import static io.bloomline.spark.LocalSpark.bytesOf;
import static io.bloomline.spark.LocalSpark.fileOf;
import static io.bloomline.spark.LocalSpark.range;
import static io.bloomline.spark.LocalSpark.sessionThatEvaluatesBy;
import static io.bloomline.spark.LocalSpark.values;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bloomline.FilterSpec;
import io.bloomline.Key;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A column's value is the same key to a build, to a lookup and to the library. */
class KeyColumnsTest {
    private static final FilterSpec LONGS = FilterSpec.ofLongs(100, 1e-9);
    private static final FilterSpec BYTES = FilterSpec.ofBytes(100, 1e-9);

    private Path file;

    @BeforeEach
    void chooseFile(@TempDir Path directory) {
        file = directory.resolve("keys.bloom");
    }

    private List<Object> answers(String mode, int rows, List<Column> key) throws IOException {
        SparkSession session = sessionThatEvaluatesBy(mode);
        return values(session.range(0, rows, 1, 1), SparkFilters.mightContain(session, file.toString(), key));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "date_add(date'1969-12-30', int(id))                                 | -2",
                "timestampadd(second, id, timestamp'1970-01-01 01:00:01.000002+01')  | 1000002",
                "timestampadd(second, id, timestamp_ntz'1970-01-01 00:00:03')        | 3000000",
                "cast(id - 7 as decimal(9))                                          | -7",
                "cast(9223372036854775807 - id as decimal(38))                       | 9223372036854775807"
            })
    void datesTimestampsAndWholeDecimalsAreLongKeys(String column, long firstKey) throws IOException {
        SparkFilters.write(range(1, 1), expr(column), LONGS, file.toString());

        assertThat(file).hasBinaryContent(fileOf(LONGS, filter -> filter.add(firstKey)));
        assertThat(answers("CODEGEN_ONLY", 2, List.of(expr(column)))).containsExactly(true, false);
        assertThat(answers("NO_CODEGEN", 2, List.of(expr(column)))).containsExactly(true, false);
    }

    @Test
    void aDecimalBeyondALongFailsABuildAndIsNeverFound() throws IOException {
        Column wrapsToZero = expr("cast('18446744073709551616' as decimal(38))");
        Files.write(file, fileOf(LONGS, filter -> filter.add(0)));

        assertThatThrownBy(() -> SparkFilters.build(range(1, 1), wrapsToZero, LONGS))
                .hasMessageContainingAll("18446744073709551616 does not fit", "cast the column to STRING");
        assertThat(answers("CODEGEN_ONLY", 1, List.of(wrapsToZero))).containsExactly(false);
    }

    @ParameterizedTest
    @ValueSource(strings = {"CODEGEN_ONLY", "NO_CODEGEN"})
    void severalColumnsAreTheFieldsOfAKey(String mode) throws IOException {
        List<Column> key = List.of(
                expr("array('ab', 'x', null, 'a')[id]"),
                expr("array(x'63', null, null, x'6263')[id]"),
                expr("array(-1, 2, null, -1)[id]"));

        SparkFilters.write(range(3, 1), key, BYTES, file.toString());

        assertThat(file).hasBinaryContent(fileOf(BYTES, filter -> {
            Key fields = filter.newKey();
            filter.add(fields.put("ab").put("c").put(-1));
            filter.add(fields.clear().put("x").put("").put(2));
        }));
        assertThat(answers(mode, 4, key)).containsExactly(true, true, null, false);
    }

    @Test
    void severalColumnsNeedAFilterOfByteKeys() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SparkFilters.build(range(1, 1), List.of(col("id"), col("id")), LONGS))
                .withMessageContaining("the key has 2 columns, but a filter of long keys takes one");
    }

    @Test
    void textIsFoundWhereTheCommandLineStoredItWithoutItsBlanks() throws IOException {
        Files.write(file, fileOf(BYTES, filter -> {
            filter.add("a@x.example");
            filter.add(" as written ");
        }));
        Column text = expr("array('a@x.example ', '\u00a0\\ta@x.example', ' as written ', ' b@x.example', ' ')[id]");

        assertThat(answers("CODEGEN_ONLY", 5, List.of(text))).containsExactly(true, true, true, false, false);
        assertThat(answers("CODEGEN_ONLY", 1, List.of(text.cast("binary")))).containsExactly(false);
    }

    @Test
    void aSpecThatIgnoresCaseFoldsBuildsAndLookups() throws IOException {
        FilterSpec spec = BYTES.fast().ignoringCase();
        Dataset<Long> one = SPARK.range(0, 1, 1, 1);

        byte[] built = bytesOf(SparkFilters.build(one, expr("'Host.Example'"), spec));
        Files.write(file, built);

        assertThat(built).isEqualTo(fileOf(spec, filter -> filter.add("host.example")));
        assertThat(answers("CODEGEN_ONLY", 2, List.of(expr("array('HOST.EXAMPLE', 'other')[id]"))))
                .containsExactly(true, false);
    }
}
