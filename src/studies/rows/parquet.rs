//! Rows as Parquet, a group of them at a time.

use std::{
    cell,
    fs::File,
    io,
    panic::{self, AssertUnwindSafe},
    sync::{Arc, Once},
};

use parquet::{
    basic::{Compression, Encoding, LogicalType, Repetition, Type as Physical},
    data_type::{BoolType, ByteArray, ByteArrayType, DataType, Int64Type},
    errors::{ParquetError, Result},
    file::{
        metadata::KeyValue,
        properties::{EnabledStatistics, WriterProperties},
        reader::{FileReader, SerializedFileReader},
        writer::{SerializedColumnWriter, SerializedFileWriter},
    },
    record::{Field, reader::RowIter},
    schema::types::Type,
};

use super::{
    Table, Values,
    flat::{Cell, Column, Kind},
};

const MANIFEST_KEY: &str = "tickwright.sweep";
const ROWS_PER_GROUP: usize = 1 << 16;

pub(super) struct Writer {
    file: SerializedFileWriter<File>,
    group: Table,
    rows: usize,
}

impl Writer {
    pub(super) fn new(file: File, columns: Vec<Column>) -> Result<Self> {
        let field = |Column { name, kind }| {
            let (physical, logical) = match kind {
                Kind::Seed => (Physical::INT64, Some(LogicalType::integer(64, false))),
                Kind::Int => (Physical::INT64, None),
                Kind::Flag => (Physical::BOOLEAN, None),
                Kind::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
            };
            let field = Type::primitive_type_builder(&name, physical).with_logical_type(logical);
            field.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
        };
        let fields = columns.iter().cloned().map(field).collect::<Result<_>>()?;
        let schema = Type::group_type_builder("run").with_fields(fields).build()?;
        // Indexes of pages would be held until the end, and so grow with the file.
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_offset_index_disabled(true)
            .set_column_dictionary_enabled("hash".into(), false)
            .set_column_dictionary_enabled("seed".into(), false)
            .set_column_encoding("seed".into(), Encoding::DELTA_BINARY_PACKED);
        let file = SerializedFileWriter::new(file, schema.into(), properties.build().into())?;
        Ok(Self { file, group: Table::with_columns(columns), rows: 0 })
    }

    /// `add` adds one row.
    pub(super) fn push(&mut self, add: impl FnOnce(&mut Table)) -> Result<()> {
        add(&mut self.group);
        self.rows += 1;
        if self.rows == ROWS_PER_GROUP { self.write_group() } else { Ok(()) }
    }

    fn write_group(&mut self) -> Result<()> {
        let mut group = self.file.next_row_group()?;
        for (_, values) in &mut self.group.columns {
            let column = group.next_column()?.expect("the schema has the table's columns");
            match values {
                Values::Seeds(seeds) => {
                    write::<Int64Type>(column, seeds.drain(..).map(|seed| Some(seed.cast_signed())))
                }
                Values::Ints(numbers) => write::<Int64Type>(column, numbers.drain(..)),
                Values::Flags(flags) => write::<BoolType>(column, flags.drain(..)),
                Values::Texts(texts) => {
                    let bytes = |text: String| ByteArray::from(text.into_bytes());
                    write::<ByteArrayType>(column, texts.drain(..).map(|text| text.map(bytes)))
                }
            }?;
        }
        self.rows = 0;
        group.close().map(|_| ())
    }

    pub(super) fn finish(mut self, manifest: Option<String>) -> Result<()> {
        if self.rows > 0 {
            self.write_group()?;
        }
        if let Some(manifest) = manifest {
            self.file.append_key_value_metadata(KeyValue::new(MANIFEST_KEY.to_owned(), manifest));
        }
        self.file.close().map(|_| ())
    }
}

pub(super) fn as_io(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => io::Error::other(cause),
        cause => io::Error::other(cause),
    }
}

fn write<T: DataType>(
    mut column: SerializedColumnWriter,
    values: impl Iterator<Item = Option<T::T>>,
) -> Result<()> {
    let mut is_present = Vec::new();
    let values = values.inspect(|value| is_present.push(i16::from(value.is_some())));
    let values = Vec::from_iter(values.flatten());
    column.typed::<T>().write_batch(&values, Some(&is_present), None)?;
    column.close()
}

/// The library panics on some damaged files. This makes an error of that, and prints nothing.
fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local!(static IS_READING: cell::Cell<bool> = const { cell::Cell::new(false) });
    static HOOKED: Once = Once::new();
    HOOKED.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_READING.get() {
                earlier(info);
            }
        }));
    });
    IS_READING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(read));
    IS_READING.set(false);
    result.unwrap_or_else(|_| Err(ParquetError::General("the file is damaged".to_owned())))
}

pub(super) fn manifest(file: File) -> Result<Option<String>> {
    let reader = guarded(|| SerializedFileReader::new(file))?;
    let mut pairs = reader.metadata().file_metadata().key_value_metadata().into_iter().flatten();
    Ok(pairs.find(|pair| pair.key == MANIFEST_KEY).and_then(|pair| pair.value.clone()))
}

pub(super) struct Rows(RowIter<'static>);

impl Rows {
    pub(super) fn open(file: File) -> Result<Self> {
        guarded(|| Ok(Self(RowIter::from_file_into(Box::new(SerializedFileReader::new(file)?)))))
    }

    pub(super) fn next(&mut self) -> Result<Option<Vec<Cell<'static>>>> {
        let row = guarded(|| self.0.next().transpose())?;
        let cell = |(_, field)| match field {
            Field::ULong(seed) => Cell::Seed(seed),
            Field::Long(number) => Cell::Int(number),
            Field::Bool(flag) => Cell::Flag(flag),
            Field::Str(text) => Cell::Text(text.into()),
            _ => Cell::Empty,
        };
        Ok(row.map(|row| row.into_columns().into_iter().map(cell).collect()))
    }
}
