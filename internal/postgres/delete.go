package postgres

// deleteBatch is how many rows one transaction deletes.
const deleteBatch = 1000

// DeleteInBatches calls deleteSome until that deletes fewer rows than its limit, so that no transaction is long.
func DeleteInBatches(deleteSome func(limit int64) (deleted int64, err error)) error {
	for {
		if deleted, err := deleteSome(deleteBatch); err != nil || deleted < deleteBatch {
			return Error(err)
		}
	}
}
