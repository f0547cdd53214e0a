package xlsxfile

// Sheets lists the names of a workbook's sheets.
func Sheets(path string) ([]string, error) {
	w, err := openWorkbook(path)
	if err != nil {
		return nil, err
	}
	defer w.close()
	names := make([]string, len(w.sheets))
	for i, sheet := range w.sheets {
		names[i] = sheet.name
	}
	return names, nil
}
